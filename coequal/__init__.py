"""Coequal deals: classes of deals whose results have the same distribution."""
