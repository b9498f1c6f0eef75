"""Models of people, the methods that rank them, and the decision to name one."""
