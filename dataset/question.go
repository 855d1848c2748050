// Package dataset reads question files and scores answers as GERBIL does.
package dataset

import "karl/query"

// Question is an English question with what is known of its right answer.
type Question struct {
	ID   string
	Text string
	Kind string // a label to group scores by, or empty
	// SPARQL is the gold query as the file has it, or empty.
	SPARQL string
	// Query is the gold query, or nil where there is none or it is outside what package query reads.
	Query *query.Query
	// Answers are the gold answers; a yes or no is one xsd:boolean. They are known only where HasAnswers is set.
	Answers    []query.Term
	HasAnswers bool
	// Mentions gives, where known, the exact piece of Text that names each entity or literal of Query.
	Mentions map[query.Term]string
	// Topic names the entity that the path to the answers starts from, where the file marks it. It stands in Text at
	// the byte offset TopicAt.
	Topic   string
	TopicAt int
	Hops    int // the length of that path, or 0 where it is not known
}

// The kinds of question that must get no answer.
const (
	KindOffTopic = "off-topic" // not a question of fact that a graph could answer
	KindForeign  = "foreign"   // not in English
)
