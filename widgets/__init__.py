"""Qt views. Each is handed a model and holds nothing that would be missed if it were rebuilt."""
