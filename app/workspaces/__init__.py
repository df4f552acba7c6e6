"""The four workspaces: each module declares its panels, actions and layout."""
