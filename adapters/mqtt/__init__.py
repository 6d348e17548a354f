"""Telemetry and commands through an MQTT broker."""
