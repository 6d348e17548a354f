"""One module for each log format, converting at the edge to and from hand records."""
