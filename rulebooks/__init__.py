"""The bundled games and variants. They hold no Python."""
