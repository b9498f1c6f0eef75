"""Face recognition for harsh light, deep shadow and half-covered faces."""
