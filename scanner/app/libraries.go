package app

import (
	"cmp"
	"slices"
	"strings"

	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// What the well-known libraries call things.
var (
	stateHooks      = set("useState useReducer useOptimistic useAtom useRecoilState createSignal useImmer useLocalStorage")
	signalFactories = set("signal writable atom BehaviorSubject")
	cacheWriters    = set("setQueryData setQueriesData setData setInfiniteData writeQuery writeFragment updateQueryData setState")
	notifiers       = set("toast notify enqueueSnackbar notification message alert showToast snackBar")
	navigators      = set("navigate navigateByUrl navigateTo goto redirect push replace assign reload")
	triggers        = set("mutate mutateAsync trigger 0")
	fetchers        = set("fetch $fetch ofetch axios ky ajax request")
	writeMethods    = set("POST PUT PATCH DELETE")
	storeWriters    = set("addDoc setDoc updateDoc deleteDoc")
	tableWriters    = set("insert update upsert delete")
	readWords       = set("get list search query fetch find load read check validate preview verify export download generate suggest " +
		"login signin logout signout auth session token refresh track analytics telemetry metrics log logs beacon collect")
)

// invoke traces a call of a function of the app's, or of a library. The call may also be the handler itself.
func (t *tracer) invoke(callee value, call syntax.Node, f *frame) {
	name, producer, first := callee.name(), callee.producer(), call.Argument(0)
	switch {
	case callee.isFunction() && call == callee.node:
		t.run(callee, nil)
	case notifiers[call.Name()] || notifiers[call.Receiver().Name()]:
		if text := cmp.Or(setting(first, "title"), setting(first, "description"), first); name != "error" && name != "loading" && name != "promise" {
			t.record(call, "notice toast alert status", text, isText(text))
		}
	case callee.isFunction():
		t.run(callee, t.arguments(call, f))
	case stateHooks[producer] && name == "1", producer == "useSetAtom", signalFactories[producer] && (name == "set" || name == "update" || name == "next"):
		t.record(call, strings.TrimPrefix(strings.TrimSuffix(call.Callee().Text(), "."+name), "set"), first, true)
	case cacheWriters[name] && (name != "setState" || !isOnlyTransient(first)):
		t.record(call, Cache, syntax.Node{}, true)
	case strings.HasSuffix(producer, "Mutation") && (triggers[name] || len(callee.path) == 0):
		t.mutation(callee, call, f)
	case name == "mutate" && strings.HasPrefix(producer, "useSWR") || name == "mutate" && callee.node.Is(syntax.ImportSpecifier):
		t.revalidation(call, f)
	case navigators[name] || navigators[call.Name()]:
		t.record(call, Address, syntax.Node{}, false)
	default:
		t.request(callee, call, f)
	}
}

// isOnlyTransient reports whether an object that is merged into a state sets only transient flags.
func isOnlyTransient(update syntax.Node) bool {
	object := update.Find(func(n syntax.Node) bool { return n.Is(syntax.Object) })
	return object.Exists() && !slices.ContainsFunc(slices.Collect(object.Children()), func(field syntax.Node) bool {
		isCleared := slices.Contains([]string{"''", `""`, "null"}, field.Field(syntax.FieldValue).Text())
		return !field.Is(syntax.Spread) && !isTransient(field.Name()) && !isCleared
	})
}

// request notes the write that a call sends, if it is one.
func (t *tracer) request(callee value, call syntax.Node, f *frame) {
	name := cmp.Or(call.Name(), callee.name())
	switch method := strings.ToUpper(name); {
	case storeWriters[name], tableWriters[name] && call.Receiver().Name() == "from":
		t.write(call, "", model.Hole)
	case name == "mutate" && len(callee.path) > 1: // a tRPC client
		t.writeUnlessRead(call, callee.path[len(callee.path)-2])
	case name == "open" && callee.producer() == "XMLHttpRequest":
		t.write(call, strings.ToUpper(t.textOf(call.Argument(0), f)), t.textOf(call.Argument(1), f))
	case writeMethods[method] && call.Receiver().Exists():
		url := t.textOf(call.Argument(0), f)
		if strings.Contains(url, "/") || name != "delete" && call.Argument(0).Exists() || isClient().MatchString(call.Receiver().Text()) {
			t.write(call, method, t.withBase(callee, url))
		}
	case fetchers[name] || callee.producer() == "create":
		target, options := t.eval(call.Argument(0), f), t.eval(call.Argument(1), f)
		url := t.text(target)
		if target.is(syntax.Object) {
			options, url = target, t.text(t.property(target, "url"))
		}
		if method := strings.ToUpper(cmp.Or(t.option(options, "method"), t.option(options, "type"))); method != "" {
			t.write(call, method, t.withBase(callee, url))
			if success := t.property(options, "success"); success.isFunction() {
				t.afterAnswer(success)
			}
		}
	}
}

var isClient = source.Regexp(`(?i)axios|http|api|client`)

// withBase puts the base of an axios or ky instance before an address.
func (t *tracer) withBase(callee value, url string) string {
	if callee.producer() != "create" || strings.Contains(url, "://") {
		return url
	}
	options := t.eval(callee.node.Argument(0), callee.frame)
	for _, name := range []string{"baseURL", "prefixUrl"} {
		if base := t.objectMember(options, name); base.node.Exists() {
			return strings.TrimSuffix(t.text(base), "/") + "/" + strings.TrimPrefix(url, "/")
		}
	}
	return url
}

func (t *tracer) write(call syntax.Node, method, url string) {
	_, address, _ := strings.Cut(strings.TrimPrefix(url, "https://"), "/")
	if (method == "" || writeMethods[method]) && (method != "POST" || !IsRead(address)) {
		t.writes = append(t.writes, Write{placeOf(call), method, url})
	}
}

// IsRead reports whether the path of a POST shows that it keeps no data: a search, a sign-in, or telemetry.
func IsRead(address string) bool {
	address, _, _ = strings.Cut(address, "?")
	address = strings.NewReplacer("sign-", "sign", "sign_", "sign").Replace(address)
	return slices.ContainsFunc(model.Split(address), func(word string) bool { return readWords[word] })
}

func (t *tracer) writeUnlessRead(at syntax.Node, name string) {
	if words := model.Split(name); len(words) == 0 || !readWords[words[0]] && !readWords[strings.Join(words, "")] {
		t.write(at, "", model.Hole)
	}
}

// mutation traces the trigger of a mutation hook: of React Query, tRPC, Apollo, SWR or RTK Query.
func (t *tracer) mutation(hook value, call syntax.Node, f *frame) {
	settings := slices.Concat(t.arguments(hook.node, hook.frame), t.arguments(call, f), t.endpointOf(hook))
	option := func(name string, do func(value)) {
		for _, each := range settings {
			if each.is(syntax.Object) {
				if found := t.objectMember(each, name); found.node.Exists() {
					do(found)
				}
			}
		}
	}
	for _, name := range []string{"onMutate", "onQueryStarted"} {
		option(name, func(function value) { t.run(function, nil) })
	}
	for _, name := range []string{"optimisticResponse", "optimisticData"} {
		option(name, func(data value) { t.record(data.node, Cache, syntax.Node{}, true) })
	}
	writes, budget := len(t.writes), t.budget
	senders := slices.DeleteFunc(t.arguments(hook.node, hook.frame), func(v value) bool { return !v.isFunction() })
	option("mutationFn", func(function value) { senders = append(senders, function) })
	for _, sender := range senders {
		t.run(sender, nil)
	}
	if t.budget = budget; len(t.writes) == writes && !slices.ContainsFunc(senders, sendsRequest) {
		t.writeUnlessRead(call, cmp.Or(hook.node.Receiver().Name(), strings.TrimPrefix(hook.producer(), "use")))
	}
	for _, name := range []string{"onSuccess", "onCompleted", "onSettled"} {
		option(name, t.afterAnswer)
	}
}

// endpointOf gives the definition behind a hook that RTK Query generates, such as useAddPostMutation.
func (t *tracer) endpointOf(hook value) []value {
	api := t.eval(hook.node.Callee(), hook.frame)
	if api.producer() != "createApi" && api.producer() != "injectEndpoints" {
		return nil
	}
	endpoint := api.node.Find(func(n syntax.Node) bool {
		return n.Is(syntax.Pair) && strings.EqualFold("use"+n.Name()+"Mutation", hook.producer())
	})
	return []value{{node: endpoint.Field(syntax.FieldValue).Argument(0)}}
}

// sendsRequest reports whether a function shows its own request, which has then been judged for what it is.
func sendsRequest(function value) bool {
	return function.node.Find(func(n syntax.Node) bool { return n.Is(syntax.Call) && (fetchers[n.Name()] || n.Name() == "post") }).Exists()
}

// revalidation traces SWR's mutate, which shows data at once if it is given any.
func (t *tracer) revalidation(call syntax.Node, f *frame) {
	for argument := range call.Field(syntax.FieldArguments).Children() {
		isOptimistic := argument.Property("optimisticData").Exists() && argument.Is(syntax.Object)
		isLocal := argument.Property("revalidate").Field(syntax.FieldValue).Is(syntax.False) && len(t.writes) == 0 && !call.Argument(0).Has(syntax.Async)
		if argument.Is(syntax.False) || isOptimistic || isLocal {
			t.record(call, Cache, syntax.Node{}, true)
		} else if argument.IsFunction() {
			t.run(value{node: argument, frame: f}, nil)
		}
	}
}

// dispatch traces an action of Redux, useReducer or Vuex: a thunk runs, and a plain action changes the state.
func (t *tracer) dispatch(call syntax.Node, f *frame) {
	action := call.Argument(0).Unwrap()
	creator := t.eval(action.Callee(), f)
	switch made := t.eval(action, f); {
	case made.isFunction():
		t.run(made, nil)
	case creator.producer() == "createAsyncThunk":
		t.pendingCase(creator.node)
		t.run(t.eval(creator.node.Argument(1), creator.frame), t.arguments(action, f))
	case cacheWriters[action.Name()]:
		t.record(call, Cache, syntax.Node{}, true)
	case made.is(syntax.Object):
		t.recordAction(call, cmp.Or(t.option(made, "type"), action.Name(), action.Property("type").Text()))
	case creator.producer() == "createSlice" || creator.producer() == "createAction":
		t.recordAction(call, action.Name())
	case action.Is(syntax.String) && call.Name() == "commit":
		t.recordAction(call, action.StringValue())
	}
}

var startWords = set("start request begin init reset clear close")

func (t *tracer) recordAction(call syntax.Node, name string) {
	if !slices.ContainsFunc(model.Split(name), func(word string) bool { return startWords[word] }) {
		t.record(call, name, syntax.Node{}, true)
	}
}

// pendingCase runs the reducer that a slice beside a thunk has for the moment at which it starts.
func (t *tracer) pendingCase(thunk syntax.Node) {
	pending := thunk.Parent().Name() + ".pending"
	reducer := thunk.Tree().Root().Find(func(n syntax.Node) bool { return n.Name() == "addCase" && n.Argument(0).Text() == pending })
	reactive := t.reactive
	t.reactive = true
	t.run(value{node: reducer.Argument(1)}, nil)
	t.reactive = reactive
}
