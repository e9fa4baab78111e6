package model

// Sets of names that JavaScript and Node define.
var (
	// Globals neither assert nor touch the app.
	Globals = set("Array Boolean Buffer BigInt Blob Date Error TypeError File FormData Intl JSON Map Math Number Object Promise " +
		"RegExp Reflect Set String Symbol TextDecoder TextEncoder URL URLSearchParams Uint8Array WeakMap WeakSet atob btoa " +
		"clearInterval clearTimeout console crypto decodeURI decodeURIComponent encodeURI encodeURIComponent exports isFinite " +
		"isNaN module parseFloat parseInt performance process require setInterval setTimeout structuredClone fetch " +
		"__dirname __filename")
	// QuietPackages are Node's own modules that cannot see the app.
	QuietPackages = set("path os url crypto util querystring")
	// Iterators run a callback for each item of a list.
	Iterators = set("forEach map flatMap filter find findLast findIndex some every reduce each")
	// Mutators change the container that they are called on.
	Mutators = set("push unshift add set pop shift splice delete clear")
)

// DataMethods gives the result of each method that strings, numbers, lists and jQuery objects have.
var DataMethods = table(map[string]Kind{
	"includes startsWith endsWith test has some every is hasClass": Bool,
	"trim trimStart trimEnd toLowerCase toUpperCase toString toFixed toISOString join replace replaceAll substring substr " +
		"padStart padEnd repeat charAt toLocaleString toLocaleDateString": String,
	"indexOf lastIndexOf findIndex getTime localeCompare": Number,
	"split map flatMap flat toArray":                      Array,
	"slice concat sort toSorted reverse toReversed filter find findLast at match keys values entries reduce forEach " +
		"push unshift pop shift splice": Unknown,
})
