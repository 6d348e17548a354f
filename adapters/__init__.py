"""Wires: ACPC, WebSocket, competition venues and MQTT."""
