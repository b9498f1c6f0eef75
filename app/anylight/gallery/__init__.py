"""The use cases: enrol, train, recognise, clean, erase, export and import."""
