package lab

import (
	"fmt"
	"math/rand/v2"
	"net"
)

// FreeAddress returns a loopback address for another process to listen on.
// Its port lies below those that the system hands out, one of which some
// connection could take in the meantime.
func FreeAddress(t T) string {
	t.Helper()
	var address string
	Eventually(t, "a port is free", func() error {
		address = fmt.Sprintf("127.0.0.1:%d", 12000+rand.IntN(20000))
		listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", address)
		if err != nil {
			return err
		}
		return listener.Close()
	})
	return address
}

// Listen opens a free port on loopback.
func Listen(t T) net.Listener {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	Must(t, err)
	return listener
}
