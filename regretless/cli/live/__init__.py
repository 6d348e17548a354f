"""What `play` and `demo` show and need: tables, the live line, the closing report."""
