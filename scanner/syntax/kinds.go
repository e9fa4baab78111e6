package syntax

// Kind is the sort of a node. Grammar symbols that the analysis treats alike share one.
type Kind uint8

// The kinds. None is the kind of the zero Node; Other is any symbol that kindNames lacks.
const (
	None Kind = iota
	Other
	Program
	Comment
	Error
	Identifier
	PropertyName
	Shorthand
	This
	Super
	True
	False
	Null
	Number
	String
	Regex
	Template
	Substitution
	Array
	Object
	Pair
	ComputedName
	Spread
	Call
	New
	Arguments
	ImportKeyword
	Member
	Subscript
	OptionalChain
	Await
	Unary
	Update
	Binary
	Ternary
	Assignment
	CompoundAssignment
	Sequence
	Parenthesized
	Cast
	PrefixCast
	NonNull
	Arrow
	FunctionExpression
	FunctionDeclaration
	Parameters
	Parameter
	Accessibility
	Override
	ObjectPattern
	ArrayPattern
	PairPattern
	DefaultPattern
	RestPattern
	ClassExpression
	ClassDeclaration
	ClassHeritage
	Extends
	Implements
	ClassBody
	Method
	ClassField
	Decorator
	Block
	ExpressionStatement
	Variables
	Declarator
	If
	Else
	Switch
	Case
	For
	ForEach
	While
	Try
	Catch
	Finally
	Return
	Throw
	Break
	Continue
	Labeled
	Import
	ImportClause
	ImportRequire
	NamedImports
	ImportSpecifier
	NamespaceImport
	Export
	ExportClause
	ExportSpecifier
	NamespaceExport
	Enum
	EnumMember
	Ambient
	Namespace
	Interface
	InterfaceExtends
	TypeAlias
	TypeAnnotation
	TypeArguments
	TypeParameters
	TypeName
	QualifiedType
	GenericType
	PredefinedType
	LiteralType
	ObjectType
	PropertySignature
	MethodSignature
	UnionType
	IntersectionType
	ArrayType
	FunctionType
	ParenthesizedType
	JSXElement
	JSXOpening
	JSXSelfClosing
	JSXAttribute
	JSXExpression
	JSXText
)

var kindNames = [...]string{
	Program:             "program",
	Comment:             "comment html_comment hash_bang_line",
	Error:               "ERROR",
	Identifier:          "identifier undefined",
	PropertyName:        "property_identifier private_property_identifier",
	Shorthand:           "shorthand_property_identifier shorthand_property_identifier_pattern",
	This:                "this",
	Super:               "super",
	True:                "true",
	False:               "false",
	Null:                "null",
	Number:              "number",
	String:              "string",
	Regex:               "regex",
	Template:            "template_string",
	Substitution:        "template_substitution",
	Array:               "array",
	Object:              "object",
	Pair:                "pair",
	ComputedName:        "computed_property_name",
	Spread:              "spread_element",
	Call:                "call_expression",
	New:                 "new_expression",
	Arguments:           "arguments",
	ImportKeyword:       "import",
	Member:              "member_expression",
	Subscript:           "subscript_expression",
	OptionalChain:       "optional_chain",
	Await:               "await_expression",
	Unary:               "unary_expression",
	Update:              "update_expression",
	Binary:              "binary_expression",
	Ternary:             "ternary_expression",
	Assignment:          "assignment_expression",
	CompoundAssignment:  "augmented_assignment_expression",
	Sequence:            "sequence_expression",
	Parenthesized:       "parenthesized_expression",
	Cast:                "as_expression satisfies_expression",
	PrefixCast:          "type_assertion",
	NonNull:             "non_null_expression",
	Arrow:               "arrow_function",
	FunctionExpression:  "function_expression generator_function",
	FunctionDeclaration: "function_declaration generator_function_declaration",
	Parameters:          "formal_parameters",
	Parameter:           "required_parameter optional_parameter",
	Accessibility:       "accessibility_modifier",
	Override:            "override_modifier",
	ObjectPattern:       "object_pattern",
	ArrayPattern:        "array_pattern",
	PairPattern:         "pair_pattern",
	DefaultPattern:      "assignment_pattern object_assignment_pattern",
	RestPattern:         "rest_pattern",
	ClassExpression:     "class",
	ClassDeclaration:    "class_declaration abstract_class_declaration",
	ClassHeritage:       "class_heritage",
	Extends:             "extends_clause",
	Implements:          "implements_clause",
	ClassBody:           "class_body",
	Method:              "method_definition",
	ClassField:          "public_field_definition",
	Decorator:           "decorator",
	Block:               "statement_block",
	ExpressionStatement: "expression_statement",
	Variables:           "lexical_declaration variable_declaration",
	Declarator:          "variable_declarator",
	If:                  "if_statement",
	Else:                "else_clause",
	Switch:              "switch_statement",
	Case:                "switch_case switch_default",
	For:                 "for_statement",
	ForEach:             "for_in_statement",
	While:               "while_statement do_statement",
	Try:                 "try_statement",
	Catch:               "catch_clause",
	Finally:             "finally_clause",
	Return:              "return_statement",
	Throw:               "throw_statement",
	Break:               "break_statement",
	Continue:            "continue_statement",
	Labeled:             "labeled_statement",
	Import:              "import_statement",
	ImportClause:        "import_clause",
	ImportRequire:       "import_require_clause",
	NamedImports:        "named_imports",
	ImportSpecifier:     "import_specifier",
	NamespaceImport:     "namespace_import",
	Export:              "export_statement",
	ExportClause:        "export_clause",
	ExportSpecifier:     "export_specifier",
	NamespaceExport:     "namespace_export",
	Enum:                "enum_declaration",
	EnumMember:          "enum_assignment",
	Ambient:             "ambient_declaration",
	Namespace:           "internal_module module",
	Interface:           "interface_declaration",
	InterfaceExtends:    "extends_type_clause",
	TypeAlias:           "type_alias_declaration",
	TypeAnnotation:      "type_annotation",
	TypeArguments:       "type_arguments",
	TypeParameters:      "type_parameters",
	TypeName:            "type_identifier",
	QualifiedType:       "nested_type_identifier",
	GenericType:         "generic_type",
	PredefinedType:      "predefined_type",
	LiteralType:         "literal_type",
	ObjectType:          "object_type interface_body",
	PropertySignature:   "property_signature",
	MethodSignature:     "method_signature abstract_method_signature",
	UnionType:           "union_type",
	IntersectionType:    "intersection_type",
	ArrayType:           "array_type",
	FunctionType:        "function_type",
	ParenthesizedType:   "parenthesized_type",
	JSXElement:          "jsx_element",
	JSXOpening:          "jsx_opening_element",
	JSXSelfClosing:      "jsx_self_closing_element",
	JSXAttribute:        "jsx_attribute",
	JSXExpression:       "jsx_expression",
	JSXText:             "jsx_text",
}

// Field is the role of a node in its parent, as the grammar names it.
type Field uint8

// The fields.
const (
	NoField Field = iota
	FieldAlias
	FieldAlternative
	FieldArguments
	FieldBody
	FieldCondition
	FieldConsequence
	FieldConstructor
	FieldDeclaration
	FieldFinalizer
	FieldFunction
	FieldHandler
	FieldIncrement
	FieldIndex
	FieldInitializer
	FieldKey
	FieldLeft
	FieldName
	FieldObject
	FieldParameter
	FieldParameters
	FieldPattern
	FieldProperty
	FieldReturnType
	FieldRight
	FieldSource
	FieldType
	FieldTypeArguments
	FieldValue
)

var fieldNames = [...]string{
	FieldAlias:         "alias",
	FieldAlternative:   "alternative",
	FieldArguments:     "arguments",
	FieldBody:          "body",
	FieldCondition:     "condition",
	FieldConsequence:   "consequence",
	FieldConstructor:   "constructor",
	FieldDeclaration:   "declaration",
	FieldFinalizer:     "finalizer",
	FieldFunction:      "function",
	FieldHandler:       "handler",
	FieldIncrement:     "increment",
	FieldIndex:         "index",
	FieldInitializer:   "initializer",
	FieldKey:           "key",
	FieldLeft:          "left",
	FieldName:          "name",
	FieldObject:        "object",
	FieldParameter:     "parameter",
	FieldParameters:    "parameters",
	FieldPattern:       "pattern",
	FieldProperty:      "property",
	FieldReturnType:    "return_type",
	FieldRight:         "right",
	FieldSource:        "source",
	FieldType:          "type",
	FieldTypeArguments: "type_arguments",
	FieldValue:         "value",
}

// Flag is a keyword or mark that stands directly in a node.
type Flag uint16

// The flags.
const (
	Async Flag = 1 << iota
	Getter
	Setter
	Static
	Readonly
	Const
	Default
	Star
	Optional
	TypeOnly
)

var flagTokens = map[string]Flag{
	"async": Async, "get": Getter, "set": Setter, "static": Static, "readonly": Readonly, "const": Const,
	"default": Default, "*": Star, "?": Optional, "type": TypeOnly,
}

// operators lists the tokens that Node.Operator can give.
var operators = []string{
	"", "&&", "||", "??", "!", "==", "===", "!=", "!==", "<", "<=", ">", ">=", "+", "-", "*", "/", "%", "++", "--",
	"=", "+=", "-=", "||=", "&&=", "??=", "typeof", "void", "delete", "instanceof", "in", "of", "var", "let", "do",
}
