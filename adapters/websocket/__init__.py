"""Our table protocol (docs/table-protocol.md): its messages, a client and the server's wire."""
