"""One rules engine for any ACPC game definition, under ACPC or casino rules."""
