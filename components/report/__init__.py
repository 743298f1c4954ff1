"""Files to take away: self-contained HTML reports and CSV."""
