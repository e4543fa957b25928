"""The language server. Its answers come from `interpreter.authoring.editor`."""
