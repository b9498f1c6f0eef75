"""From a picture to the faces in it. It knows nothing of who is enrolled."""
