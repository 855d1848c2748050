package schema

import (
	"sync"

	"karl/internal/torch"
)

// Table is the items that a pointer chooses among, each in a column. It may extend another table.
type Table struct {
	Items []*Item // without those of the table that it extends

	base    *Table
	columns map[*Item]int
	keys    torch.Tensor // [items, key], kept for a catalog's own tables

	offsetRows sync.Map // by scorer
}

// NewTable lists items, each once.
func NewTable(items []*Item) *Table { return (*Table)(nil).Extend(items) }

// Extend returns the table with those of the items that it lacks.
func (t *Table) Extend(items []*Item) *Table {
	extended := &Table{base: t, columns: map[*Item]int{}}
	for _, item := range items {
		if extended.Column(item) < 0 {
			extended.columns[item] = extended.Len()
			extended.Items = append(extended.Items, item)
		}
	}
	if len(extended.Items) == 0 {
		return t
	}
	return extended
}

// Len returns the number of columns.
func (t *Table) Len() int {
	if t == nil {
		return 0
	}
	return t.base.Len() + len(t.Items)
}

// Column returns an item's place, or -1.
func (t *Table) Column(item *Item) int {
	if t == nil {
		return -1
	}
	if column, ok := t.columns[item]; ok {
		return column
	}
	return t.base.Column(item)
}

// At returns the item in a column.
func (t *Table) At(column int) *Item {
	if column < t.base.Len() {
		return t.base.At(column)
	}
	return t.Items[column-t.base.Len()]
}

// ownKeys returns the keys of t.Items.
func (t *Table) ownKeys(s *torch.Scope) torch.Tensor {
	if !t.keys.IsZero() {
		return s.Use(t.keys)
	}
	keys := make([]float32, 0, len(t.Items)*len(t.Items[0].key))
	for _, item := range t.Items {
		keys = append(keys, item.key...)
	}
	return s.Floats(keys, len(t.Items), len(t.Items[0].key))
}
