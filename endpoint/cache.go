package endpoint

import (
	"slices"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
)

// cache keeps the most recently used values for a time. A nil cache keeps nothing.
// The library's own expiring cache is not used because it runs a goroutine that cannot be stopped.
type cache[K comparable, V any] struct {
	entries *lru.Cache[K, entry[V]]
	ttl     time.Duration
}

type entry[V any] struct {
	value   V
	expires time.Time
}

func newCache[K comparable, V any](size int, ttl time.Duration) *cache[K, V] {
	entries, _ := lru.New[K, entry[V]](size) // fails only for a size below 1
	return &cache[K, V]{entries, ttl}
}

func (c *cache[K, V]) get(key K) (value V, ok bool) {
	if c == nil {
		return value, false
	}
	e, ok := c.entries.Get(key)
	return e.value, ok && time.Now().Before(e.expires)
}

func (c *cache[K, V]) put(key K, value V) {
	if c != nil {
		c.entries.Add(key, entry[V]{value, time.Now().Add(c.ttl)})
	}
}

// fill returns a value for each item. It calls fetch with batches of the distinct items that are not cached,
// and keeps the values when fetch says that they are complete.
func fill[I any, K comparable, V any](
	c *cache[K, V], items []I, key func(I) K, atOnce int,
	fetch func([]I) (values []V, complete bool, err error),
) ([]V, error) {
	values := make([]V, len(items))
	places := map[K][]int{}
	var missing []I
	for i, item := range items {
		k := key(item)
		if value, ok := c.get(k); ok {
			values[i] = value
			continue
		}
		if places[k] == nil {
			missing = append(missing, item)
		}
		places[k] = append(places[k], i)
	}
	for batch := range slices.Chunk(missing, atOnce) {
		fetched, complete, err := fetch(batch)
		if err != nil {
			return nil, err
		}
		for i, item := range batch {
			k := key(item)
			for _, place := range places[k] {
				values[place] = fetched[i]
			}
			if complete {
				c.put(k, fetched[i])
			}
		}
	}
	return values, nil
}
