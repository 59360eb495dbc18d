"""HTTP routes and the socket. They translate, and decide nothing."""
