package endpoint

// SetMaxEdges lets a small graph have hubs.
func (c *Client) SetMaxEdges(n int) { c.maxEdges = n }
