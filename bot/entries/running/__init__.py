"""What runs inside an entry, with none of the command line's libraries."""
