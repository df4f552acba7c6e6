"""Time: the transport, the lanes and the plots."""
