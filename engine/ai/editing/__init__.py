"""Every edit of a behaviour as splices that touch only what was meant."""
