"""The debugger's models: editing a stage, playtests, and what the 3D view and the timeline show."""
