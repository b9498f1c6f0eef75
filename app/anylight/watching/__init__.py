"""Watching a video as a client of a server: which frames to send, and which visits they show."""
