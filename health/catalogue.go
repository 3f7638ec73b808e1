package health

import (
	"bytes"
	"embed"
	"errors"
	"io/fs"
	"slices"
	"sync"

	yamlv3 "go.yaml.in/yaml/v3"
)

// GeneralName is that of the dialect for every kind.
const GeneralName = "general"

//go:embed general.yaml catalogue/*.yaml
var files embed.FS

var (
	general = sync.OnceValue(func() *Dialect { return dialectsIn("general.yaml")[0].Dialect })
	// catalogue is what Statute knows about particular operators.
	catalogue = sync.OnceValue(func() (all []Named) {
		paths, _ := fs.Glob(files, "catalogue/*.yaml")
		for _, path := range paths {
			all = append(all, dialectsIn(path)...)
		}
		return all
	})
)

// dialectsIn reads a file's first document, in order. The second has the cases by which each is tested, so a problem cannot get here.
func dialectsIn(path string) []Named {
	data, _ := files.ReadFile(path)
	entries, _, _ := bytes.Cut(data, []byte("\n---\n"))
	var root yamlv3.Node
	if err := yamlv3.Unmarshal(entries, &root); err != nil {
		panic(path + ": " + err.Error())
	}
	var all []Named
	for pair := range slices.Chunk(root.Content[0].Content, 2) {
		d := Named{Name: pair[0].Value, Dialect: &Dialect{}}
		if err := errors.Join(pair[1].Decode(d.Dialect), pair[1].Decode(&d.Habits)); err != nil {
			panic(path + ": " + err.Error())
		}
		for i, rule := range d.Rules {
			d.Rules[i].Exact = len(rule.Conditions) > 0
		}
		all = append(all, d)
	}
	return all
}
