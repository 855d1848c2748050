package rewards

import (
	"context"
	"encoding/json"
	"io"

	"karl/internal/postgres"
)

// Export writes an Item as a line of JSON for each reward, and for each question that has none, the newest question
// first. If it fails before the first line, it has written nothing. A slow reader holds no connection.
func (s *Store) Export(ctx context.Context, w io.Writer) error {
	encoder := json.NewEncoder(w)
	for page := (Page{}); ; {
		items, err := postgres.Collect(ctx, s.db, scanItem, `
			SELECT `+itemColumns+`, q.seq FROM (SELECT * FROM questions WHERE graph = $1 AND seq < $2 ORDER BY seq DESC LIMIT 2000) q
			LEFT JOIN rewards w ON w.question = q.id ORDER BY q.seq DESC, w.id`, s.options.Graph, page.before())
		if err != nil || len(items) == 0 {
			return err
		}
		for _, item := range items {
			if err := encoder.Encode(item); err != nil {
				return err
			}
			page.Before = item.Cursor
		}
	}
}
