"""Best responses over a whole domain, which regrets, gaps and brackets are measured against."""
