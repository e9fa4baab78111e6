//go:build unix && !race

package verify_test

import (
	"crypto/sha1"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"e2e-review/scanner/finding"
)

// elsewhere starts a loopback server that the project knows as elsewhere.test. It gives what that has received since
// the last call.
func (s *shop) elsewhere() (origin string, received func() string) {
	var mutex sync.Mutex
	var requests []string
	record := func(request string) {
		mutex.Lock()
		defer mutex.Unlock()
		requests = append(requests, request)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if key := r.Header.Get("Sec-WebSocket-Key"); key != "" {
			receiveMessage(w, key, record)
		} else if r.URL.Path != "/favicon.ico" {
			record(r.Method + " " + r.URL.Path)
		}
	}))
	s.Cleanup(server.Close)
	origin = strings.Replace(server.URL, "127.0.0.1", "elsewhere.test", 1)
	s.env = append(s.env, "ELSEWHERE="+origin, "NO_PROXY=*", "no_proxy=*")
	return origin, func() string {
		mutex.Lock()
		defer mutex.Unlock()
		defer func() { requests = nil }()
		return strings.Join(slices.Compact(slices.Sorted(slices.Values(requests))), ", ")
	}
}

// receiveMessage accepts a WebSocket, and records whether its first frame is a message rather than its closing.
func receiveMessage(w http.ResponseWriter, key string, record func(string)) {
	const finalTextFrame = 0x81
	connection, stream, err := http.NewResponseController(w).Hijack()
	if err != nil {
		panic(err)
	}
	defer func() { _ = connection.Close() }()
	accept := sha1.Sum([]byte(key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"))
	must(fmt.Fprintf(connection, "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"+
		"Sec-WebSocket-Accept: %s\r\n\r\n", base64.StdEncoding.EncodeToString(accept[:])))
	if first, _ := stream.ReadByte(); first == finalTextFrame {
		record("socket message")
	}
}

func (s *shop) expectReceived(got, want string) {
	s.Helper()
	if got != want {
		s.Errorf("the other host received %q, want %q", got, want)
	}
}

// firstRunOnly leaves a test without an action no fault to run.
const firstRunOnly = "--checks=V4"

func (s *shop) expectGreenWithoutFaults(result outcome) finding.Verification {
	s.Helper()
	test := result.Verification.Tests[0]
	if s.expect(test, "blocked: None of the chosen checks applies"); test.FirstRun == nil || test.FirstRun.Result != "passed" {
		s.Errorf("the first run is %+v", test.FirstRun)
	}
	return test
}

func TestWritesToOtherHostsAreStopped(t *testing.T) {
	t.Parallel()
	for _, playwright := range []string{newest, older} {
		s := openShop(t, playwright)
		_, received := s.elsewhere()
		test := s.expectGreenWithoutFaults(s.verify("cases/guard.spec.js:5", firstRunOnly, "--allow-remote"))
		s.expectReceived(received(), "GET /read")
		if !strings.Contains(strings.Join(test.Notes, ""), "--allow-host elsewhere.test") {
			t.Errorf("the notes do not name the host: %q", test.Notes)
		}
	}
}

func TestWritesReachAnAllowedHost(t *testing.T) {
	t.Parallel()
	s := openShop(t, newest)
	_, received := s.elsewhere()
	s.verify("cases/guard.spec.js:5", firstRunOnly, "--allow-host=elsewhere.test")
	s.expectReceived(received(), "DELETE /api, GET /read, POST /continued, POST /page, POST /rerouted, PUT /node, socket message")
}

func TestRemoteTargetIsRefused(t *testing.T) {
	t.Parallel()
	const refusal = "blocked: `elsewhere.test` is not on this machine"
	s := openShop(t, newest)
	origin, received := s.elsewhere()
	s.expect(s.verify("cases/guard.spec.js:30").Verification.Tests[0], refusal)
	s.expectReceived(received(), "")
	s.expectGreenWithoutFaults(s.verify("cases/guard.spec.js:30", firstRunOnly, "--allow-remote"))
	s.expectReceived(received(), "GET /shop, POST /visit")

	s.env = append(s.env, "BASE_URL="+origin)
	test := s.verify("cases/guard.spec.js:5").Verification.Tests[0]
	if s.expect(test, refusal); test.FirstRun != nil {
		t.Error("the test ran although its baseURL is remote")
	}
}

// A process that outlives the run keeps its connection open, and then closing the watcher never returns.
func TestEveryProcessEnds(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]int{"interrupt": 130, "time budget": 2} {
		t.Run(name, func(t *testing.T) {
			s := openShop(t, newest)
			connected := make(chan struct{}, 8)
			watcher := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
				connected <- struct{}{}
				<-r.Context().Done()
			}))
			defer watcher.Close()
			s.env = append(s.env, "WATCHER="+watcher.URL)
			bystander := exec.Command("sleep", "600")
			s.check(bystander.Start())

			budget := map[bool]string{true: "5m", false: "15s"}[name == "interrupt"]
			process, wait := s.start("verify", "cases/trouble.spec.js:5", "--timeout="+budget)
			if name == "interrupt" {
				<-connected
				<-connected
				s.check(process.Signal(os.Interrupt))
			}
			result := wait()
			if s.expect(result.Verification.Tests[0], "blocked: "+name); result.status != want {
				t.Errorf("exit status %d, want %d", result.status, want)
			}
			if connection, err := net.Dial("tcp", "127.0.0.1:"+strings.TrimPrefix(s.env[0], "PORT=")); err == nil {
				t.Error("the app's server is still running", connection.Close())
			}
			s.check(bystander.Process.Signal(syscall.SIGTERM))
			if err := bystander.Wait(); !strings.Contains(err.Error(), "terminated") {
				t.Errorf("another process was ended: %v", err)
			}
		})
	}
}
