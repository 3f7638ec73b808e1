package e2e_test

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/statute-dev/statute/e2e/lab"
)

// manualStep finds a console block, or a comment that prepares the cluster for one.
var manualStep = regexp.MustCompile("(?ms)^```console\n(.*?)^```$|^<!-- (until|cert-manager): (.*?) -->$")

// example is one command of a console block.
type example struct {
	command, output string
}

func examplesIn(block string) []example {
	var all []example
	continues := false
	for line := range strings.Lines(block) {
		command, isCommand := strings.CutPrefix(line, "$ ")
		switch {
		case continues:
			all[len(all)-1].command += line
		case isCommand:
			all = append(all, example{command: command})
		default:
			all[len(all)-1].output += line
		}
		continues = (continues || isCommand) && (strings.HasSuffix(line, "\\\n") || strings.HasSuffix(line, "|\n"))
	}
	return all
}

// matches takes a line "..." for any lines, "…" for any text within a line, and a run of spaces for any such run.
func (e example) matches(output string) bool {
	var pattern strings.Builder
	for line := range strings.Lines(e.output) {
		if line == "...\n" {
			pattern.WriteString(`(.*\n)*`)
			continue
		}
		words := regexp.QuoteMeta(strings.Join(strings.Fields(line), " "))
		pattern.WriteString(" *" + strings.NewReplacer("…", ".*", " ", " +").Replace(words) + " *\n")
	}
	return regexp.MustCompile("^" + pattern.String() + "$").MatchString(output)
}

// reader types the manual's commands into a cluster of their own.
type reader struct {
	*lab.Release
	t           *testing.T
	certManager *lab.CertManager
	registry    string
	typed       strings.Builder
}

func newReader(t *testing.T) *reader {
	c := lab.Start(t)
	c.LinkExamples()
	c.StartRoleAggregation()
	return &reader{Release: c.NewRelease(), t: t, certManager: c.StartCertManager(), registry: startRegistry(t)}
}

var installsStatute = regexp.MustCompile(`^helm (install|upgrade)( --install)? statute `)

// run puts in this machine's registry and port, and does the job of the Deployment's controller.
func (r *reader) run(command string) string {
	r.typed.WriteString(command)
	command = strings.ReplaceAll(command, "registry.example.com/team", r.registry)
	if targets, isMake := strings.CutPrefix(command, "make "); isMake {
		host(r.t, "make", append(strings.Fields(targets), "-C", lab.Root(r.t), "PLATFORMS=linux/"+runtime.GOARCH)...)
		return ""
	}
	if !installsStatute.MatchString(command) {
		return r.Shell(command).Wait().Stdout
	}
	result := r.Shell(strings.TrimSpace(command) + " --set " + r.LocalValues()).Wait()
	lab.Must(r.t, lab.Expect(result.Status == 0, "%s%s", command, result.Stdout))
	if len(r.Pods()) == 0 {
		r.StartPods()
		r.ServeLogs()
	} else {
		r.Roll()
	}
	return result.Stdout
}

func (r *reader) follow(page string) {
	for _, step := range manualStep.FindAllStringSubmatch(lab.Read(r.t, page), -1) {
		block, directive, argument := step[1], step[2], step[3]
		switch {
		case directive == "until":
			lab.Eventually(r.t, argument+" succeeds", func() error {
				result := r.Shell(argument).Wait()
				return lab.Expect(result.Status == 0, "%s", result.Stdout)
			})
		case argument == "stopped":
			r.certManager.Pause()
		case argument == "running":
			r.certManager.Resume()
		}
		for _, e := range examplesIn(block) {
			if got := r.run(e.command); !e.matches(got) {
				r.t.Errorf("%s shows\n$ %s%s\nand the command printed\n%s", filepath.Base(page), e.command, e.output, got)
			}
		}
	}
}

// The README opens with Statute at work.
func TestTheManualsREADMEIsTrue(t *testing.T) {
	t.Parallel()
	r := newReader(t)
	r.Install(lab.Read(t, lab.Root(t, "examples", "values.yaml"))).ServeLogs()
	r.follow(lab.Root(t, "README.md"))
}

// The pages start from an empty cluster, and run in the order in which they are meant to be read.
func TestTheManualsExamplesAreTrue(t *testing.T) {
	t.Parallel()
	r := newReader(t)
	for _, page := range manualPages(t) {
		r.follow(page)
	}
	names := regexp.MustCompile(`(?m)^(\w+)\t`).FindAllStringSubmatch(r.Run("statute", "__complete", ""), -1)
	lab.Must(t, lab.Expect(names != nil, "statute lists no command"))
	for _, name := range names {
		if name[1] != "help" && !strings.Contains(r.typed.String(), "statute "+name[1]) {
			t.Errorf("no page has an example of statute %s", name[1])
		}
	}
}

// manualPages returns the pages in the README's table, which must be all of them.
func manualPages(t *testing.T) (pages []string) {
	t.Helper()
	_, table, _ := strings.Cut(lab.Read(t, lab.Root(t, "README.md")), "## Documentation")
	for _, link := range regexp.MustCompile(`\]\((docs/.*?)\)`).FindAllStringSubmatch(table, -1) {
		pages = append(pages, lab.Root(t, link[1]))
	}
	files, err := filepath.Glob(lab.Root(t, "docs", "*.md"))
	lab.Must(t, err)
	lab.Must(t, lab.Expect(len(files) == len(pages), "docs has %d pages, and the README lists %d", len(files), len(pages)))
	return pages
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	files, err := filepath.Glob(lab.Root(t, "*.md"))
	lab.Must(t, err)
	for _, file := range append(append(files, manualPages(t)...), lab.Root(t, "charts", "statute", "README.md")) {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`).FindAllStringSubmatch(lab.Read(t, file), -1) {
			target, anchor := filepath.Join(filepath.Dir(file), cmp.Or(link[1], filepath.Base(file))), link[2]
			if _, err := os.Stat(target); err != nil || anchor != "" && !slices.Contains(anchorsIn(lab.Read(t, target)), anchor) {
				t.Errorf("%s has the broken link %s", filepath.Base(file), link[0])
			}
		}
	}
}

func anchorsIn(page string) (anchors []string) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(page, -1) {
		anchors = append(anchors, strings.ReplaceAll(strings.ToLower(punctuation.ReplaceAllString(heading[1], "")), " ", "-"))
	}
	return anchors
}
