package check

import (
	"cmp"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/text"
)

// AnnotateCommand is the start of the command that annotates the written object.
func AnnotateCommand(c Request) string {
	command := "kubectl annotate --overwrite "
	if c.Namespace != "" {
		command += "-n " + text.Shell(c.Namespace) + " "
	}
	return command + text.Shell(c.Resource.GroupResource().String()+"/"+cmp.Or(c.Name, "NAME"))
}

// CommandFacts is AnnotateCommand in CEL. A name that the shell would act on is left for the user to fill in.
const CommandFacts cel.Facts = `
annotateCommand = 'kubectl annotate --overwrite ' + (objectNamespace == '' ? '' : '-n ' + objectNamespace + ' ')
    + request.resource.resource + (request.resource.group == '' ? '' : '.' + request.resource.group)
    + '/' + (objectName.matches('^[A-Za-z0-9_.:-]+$') ? objectName : 'NAME')
`
