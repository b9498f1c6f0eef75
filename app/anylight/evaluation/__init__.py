"""Protocols and reports over folders of people. It runs the server's code, with no server."""
