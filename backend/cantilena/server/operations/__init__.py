"""What an operator or a load balancer asks: health, readiness and metrics."""
