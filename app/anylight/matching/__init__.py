"""Comparing two faces in a form that light does not change. Pure array maths."""
