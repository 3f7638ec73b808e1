// Package cel turns expressions over named facts into CEL that the API server runs.
//
// An evaluation error is a refusal under failurePolicy Fail, so every fact must
// be total: it tests for presence and type before it reads, and for size before
// it loops. It may use nothing that Kubernetes 1.30 lacks.
package cel

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/parser"
)

// Expr is CEL source that may name facts and options.
type Expr string

// Facts declares names, each at the start of a line:
//
//	option readyTypes, alarmTypes
//	isReady(condition) = asText(condition.type) in readyTypes
//	shared status = asMap(object.status)
//	anyItem(items, each item, test) = items.exists(item, type(item) == map && test)
//
// A fact reads only its parameters, options, other facts and the request. It is
// copied to each use, with its arguments put in. An `each` parameter takes the name
// of a variable, which the arguments after it may read, as with CEL's exists.
//
// A shared fact is computed once, and perhaps before the tests that guard its
// uses, so it must be safe and cheap on its own.
type Facts string

// Define declares a fact without parameters.
func Define(name, meaning Expr) Facts { return Facts("\n" + name + " = " + meaning) }

// Share declares a shared fact.
func Share(name, meaning Expr) Facts { return Define("shared "+name, meaning) }

// Option declares an option.
func Option(name Expr) Facts { return Facts("\noption " + name + "\n") }

type fact struct {
	parameters []parameter
	tree       ast.Expr
	shared     bool
}

type parameter struct {
	name       string
	isVariable bool
}

// Library holds facts. It is safe for concurrent use.
type Library struct {
	facts   map[string]fact
	options map[string]bool
	// parsed has the tree of each Expr that was asked for.
	parsed sync.Map
}

var declaration = regexp.MustCompile(`(?m)^(?:option ([\w, ]+)$|(shared )?(\w+)(?:\(([\w, ]+)\))? = ?)`)

// NewLibrary refuses bad syntax, a name that is declared twice, and one that is read and not declared.
func NewLibrary(all ...Facts) (*Library, error) {
	l := &Library{facts: map[string]fact{}, options: map[string]bool{}}
	var problems []error
	for _, facts := range all {
		sources := declaration.Split(string(facts), -1)
		for i, head := range declaration.FindAllStringSubmatch(string(facts), -1) {
			problems = append(problems, l.declare(head, Expr(sources[i+1])))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(l.facts)) {
		if err := l.checkFact(l.facts[name]); err != nil {
			problems = append(problems, fmt.Errorf("the fact %s %w", name, err))
		}
	}
	return l, errors.Join(problems...)
}

func (l *Library) declare(head []string, source Expr) error {
	options, shared, name, parameters := head[1], head[2], head[3], head[4]
	for option := range strings.SplitSeq(cmp.Or(options, name), ", ") {
		if l.isDeclared(option) {
			return fmt.Errorf("%s is declared twice", option)
		}
		if options != "" {
			l.options[option] = true
		}
	}
	if options != "" {
		return nil
	}
	tree, err := parse(source)
	if err != nil {
		return fmt.Errorf("the fact %s: %w", name, err)
	}
	f := fact{tree: tree, shared: shared != ""}
	for words := range strings.SplitSeq(parameters, ", ") {
		if name, isVariable := strings.CutPrefix(words, "each "); name != "" {
			f.parameters = append(f.parameters, parameter{name, isVariable})
		}
	}
	l.facts[name] = f
	return nil
}

// parse leaves macros such as has and exists as plain calls, so that they print as they were written.
func parse(source Expr) (ast.Expr, error) {
	reader, err := parser.NewParser(parser.EnableOptionalSyntax(true), parser.MaxRecursionDepth(-1), parser.ExpressionSizeCodePointLimit(-1))
	if err != nil {
		return nil, err
	}
	tree, problems := reader.Parse(common.NewTextSource(string(source)))
	if len(problems.GetErrors()) > 0 {
		return nil, errors.New(problems.ToDisplayString())
	}
	return tree.Expr(), nil
}

// tree panics on a problem, which is one of Statute's own source, since users' text is quoted.
func (l *Library) tree(source Expr) ast.Expr {
	if tree, known := l.parsed.Load(source); known {
		return tree.(ast.Expr)
	}
	tree, err := parse(source)
	if err == nil {
		err = l.checkNames(tree, nil)
	}
	if err != nil {
		panic(fmt.Sprintf("%.200s: %v", source, err))
	}
	l.parsed.Store(source, tree)
	return tree
}
