"""The ACPC protocol 2.0.0: a client, and a dealer that stands in for the reference one."""
