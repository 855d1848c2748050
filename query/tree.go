// Package query holds the tree of the SPARQL that karl reads and writes, with its parser and printer.
package query

// Form says what a query returns.
type Form uint8

// The forms of query.
const (
	Select Form = iota // the distinct values of Target
	Count              // how many distinct values Target has
	Ask                // whether Where has a solution
)

// Query has one answer variable and always returns distinct values.
type Query struct {
	Form   Form
	Target Term // a variable; absent for Ask
	Where  Group
	// Having keeps the values of Target that pass, grouping solutions by Target.
	// With Count, the values that pass are counted.
	Having *Having
	Order  *Order // Select only
	Limit  int    // 0 means no limit
	Offset int
}

// Group is a group graph pattern: all of its parts hold together.
type Group struct {
	Values    []Values
	Patterns  []Pattern
	Unions    [][]Group // each element is one {A} UNION {B} UNION ...
	Filters   []Expr
	NotExists []Group
}

// Values binds a variable to each of a list of terms.
type Values struct {
	Var   Term
	Terms []Term
}

// Pattern is a triple pattern. Any of its terms may be a variable.
type Pattern struct {
	S, P, O Term
	// Subclasses turns the predicate rdf:type into the path a/rdfs:subClassOf*.
	Subclasses bool
}

// Having compares COUNT(DISTINCT Counted) with N.
type Having struct {
	Counted Term
	Op      Op
	N       int
}

// Order sorts the values of Target.
type Order struct {
	By Operand
	// Count sorts by COUNT(DISTINCT By.Term), grouping solutions by Target.
	Count      bool
	Descending bool
}

// Expr is a filter's condition: a Compare, an And or an Or.
type Expr interface{ isExpr() }

// Compare is Left Op Right.
type Compare struct {
	Left  Operand
	Op    Op
	Right Operand
}

// And holds when all of its conditions do.
type And []Expr

// Or holds when any of its conditions does.
type Or []Expr

func (Compare) isExpr() {}
func (And) isExpr()     {}
func (Or) isExpr()      {}

// Op is a comparison operator, spelled as in SPARQL.
type Op string

// The comparison operators.
const (
	Eq Op = "="
	Ne Op = "!="
	Lt Op = "<"
	Le Op = "<="
	Gt Op = ">"
	Ge Op = ">="
)

// Operand is a term, read through a function.
type Operand struct {
	Term Term
	As   Func
}

// Func says how an operand's term is read.
type Func uint8

// The ways to read a term. Where one does not apply to a value, a comparison is false.
const (
	Itself Func = iota // the term, by SPARQL's rules
	Text               // STR(term)
	Number             // the lexical form as a double, whatever the datatype (DBpedia's money has its own)
	Year               // the year of an xsd:date, dateTime, gYear or gYearMonth
)
