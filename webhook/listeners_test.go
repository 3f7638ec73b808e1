package webhook

import (
	"bufio"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/statute-dev/statute/internal/apitest"
)

func TestAConnectionPastTheCapWaitsUntilAnotherCloses(t *testing.T) {
	var open, most atomic.Int64
	// Each call stays until its client hangs up.
	hold := http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if now := open.Add(1); now > maxConnections {
			most.Store(now)
		}
		defer open.Add(-1)
		if r.URL.Path == "/hold" {
			<-r.Context().Done()
		}
	})
	address := freeAddress(t).String()
	must(t, serve(t.Context(), &errgroup.Group{}, "--flag", address, hold, nil))
	dial := func(path string) net.Conn {
		connection, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
		must(t, err)
		t.Cleanup(func() { _ = connection.Close() })
		_, err = fmt.Fprintf(connection, "GET %s HTTP/1.1\r\nHost: statute\r\n\r\n", path)
		must(t, err)
		return connection
	}
	first := dial("/hold")
	for range maxConnections - 1 {
		dial("/hold")
	}
	apitest.Await(t, "the server to hold them all", func() bool { return open.Load() == maxConnections })

	late := dial("/pass")
	must(t, late.SetReadDeadline(time.Now().Add(200*time.Millisecond)))
	if _, err := late.Read(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Fatalf("one more connection got an answer, or %v", err)
	}
	must(t, first.Close())
	must(t, late.SetReadDeadline(time.Time{}))
	if line, err := bufio.NewReader(late).ReadString('\n'); !strings.Contains(line, "200") || most.Load() > 0 {
		t.Errorf("got %q, %v, with %d calls at once", line, err, most.Load())
	}
}
