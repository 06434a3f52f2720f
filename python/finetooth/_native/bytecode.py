"""Runs a function's bytecode on nodes in place of values, forking at each branch.

It knows the opcodes of CPython 3.15. Exception handlers need no thought: they run only
where the program declines.
"""

import dis
import inspect
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from types import CodeType, FunctionType, LazyImportType, ModuleType
from typing import Any

from finetooth._native import library, operators, str_methods
from finetooth._native.nodes import (
    Handler,
    Known,
    Node,
    Type,
    Unsupported,
    as_node,
    describe,
    is_pattern,
    lift,
    make,
)
from finetooth._native.tree import Path, Rest, Tree, branch
from finetooth._rdd.broadcast import Broadcast

IS_KNOWN_PYTHON = sys.implementation.name == "cpython" and sys.version_info[:2] == (3, 15)
MOST_OPCODES = 5000
MOST_CALL_DEPTH = 8

_UNUSUAL = (
    inspect.CO_VARARGS
    | inspect.CO_VARKEYWORDS
    | inspect.CO_GENERATOR
    | inspect.CO_COROUTINE
    | inspect.CO_ASYNC_GENERATOR
)
_IDLE = {"RESUME", "NOP", "NOT_TAKEN", "COPY_FREE_VARS", "EXTENDED_ARG"}
_CONSTRUCTS = {
    "GET_ITER": "a loop or comprehension",
    "MAKE_FUNCTION": "an inner function or comprehension",
    "MAKE_CELL": "an inner function or comprehension",
    "BUILD_MAP": "a dict",
    "BUILD_SET": "a set",
}

Returned = Callable[[Path, Any], Tree]


@dataclass(frozen=True)
class _Method:
    handler: Handler


@dataclass
class _Frame:
    function: FunctionType
    variables: dict[str, Any]
    depth: int
    returned: Returned
    #: None is the NULL that lies beside a callable.
    stack: list[Any] = field(default_factory=list)

    def copy(self, *pushed: Any) -> _Frame:
        return replace(self, variables=dict(self.variables), stack=[*self.stack, *pushed])

    def pop(self, count: int) -> list[Any]:
        return [self.stack.pop() for _ in range(count)][::-1]


@lru_cache(maxsize=256)
def _instructions(code: CodeType) -> dict[int, tuple[dis.Instruction, int]]:
    """By offset, each with the offset of the next."""
    listed = list(dis.get_instructions(code))
    following = [each.offset for each in listed[1:]] + [-1]
    return {each.offset: (each, after) for each, after in zip(listed, following, strict=True)}


class Interpreter:
    def __init__(self) -> None:
        #: The variables outside the functions whose values were taken as constants.
        self.read: list[tuple[str, object]] = []
        self.functions: list[FunctionType] = []
        self._opcodes_left = MOST_OPCODES

    def call(self, function: object, arguments: list[Any], path: Path, returned: Returned) -> Tree:
        if not IS_KNOWN_PYTHON:
            raise Unsupported("a version of Python whose bytecode is not known")
        return self._call(Known(function), arguments, {}, path, returned, 0)

    def _call(
        self,
        callee: object,
        arguments: list[Any],
        keywords: dict[str, Any],
        path: Path,
        returned: Returned,
        depth: int,
    ) -> Tree:
        function = callee.object if isinstance(callee, Known) else None
        handler = callee.handler if isinstance(callee, _Method) else library.handler_for(function)
        if handler:
            result = library.apply(handler, arguments, keywords)
            return returned(path.checking(result), result)
        if type(function) is not FunctionType:
            raise Unsupported(describe(function) if function is not None else "a computed function")

        code, defaults = function.__code__, function.__defaults__ or ()
        missing = code.co_argcount - len(arguments)
        if code.co_flags & _UNUSUAL or code.co_kwonlyargcount or keywords:
            raise Unsupported(f"{describe(function)}, which yields or has keyword or * arguments")
        if not 0 <= missing <= len(defaults) or depth > MOST_CALL_DEPTH:
            raise Unsupported(f"{describe(function)} recursively or with the wrong arguments")
        self.functions.append(function)
        given = arguments + [self._take("", each) for each in defaults[len(defaults) - missing :]]
        frame = _Frame(function, dict(zip(code.co_varnames, given, strict=False)), depth, returned)
        return self._run(frame, 0, path)

    def _take(self, name: str, value: object) -> Node | Known:
        if isinstance(value, LazyImportType):
            value = value.resolve()
        self.read.append((name, value))
        return lift(value)

    def _run(self, frame: _Frame, offset: int, path: Path) -> Tree:
        instructions = _instructions(frame.function.__code__)
        while True:
            self._opcodes_left -= 1
            if self._opcodes_left < 0:
                raise Unsupported("too many branches")
            instruction, offset = instructions[offset]
            name = instruction.opname.replace("_BORROW", "")
            if name == "RETURN_VALUE":
                return frame.returned(path, frame.stack.pop())
            if name in ("CALL", "CALL_KW"):
                return self._run_call(frame, instruction, offset, path)
            if name.startswith("POP_JUMP_IF_"):
                return self._run_branch(frame, name, instruction.argval, offset, path)
            if name == "JUMP_FORWARD":
                offset = instruction.argval
            elif name not in _IDLE:
                for value in self._step(frame, name, instruction):
                    frame.stack.append(value)
                    path = path.checking(value)

    def _run_call(
        self, frame: _Frame, instruction: dis.Instruction, after: int, path: Path
    ) -> Tree:
        names = frame.stack.pop().value if instruction.opname == "CALL_KW" else ()
        arguments = frame.pop(instruction.argval)
        callees = [each for each in frame.pop(2) if each is not None]
        if len(callees) != 1 or any(isinstance(each, _Method) for each in arguments):
            raise Unsupported("a method as a value")
        positional = len(arguments) - len(names)
        return self._call(
            callees[0],
            arguments[:positional],
            dict(zip(names, arguments[positional:], strict=True)),
            path,
            lambda later, result: self._run(frame.copy(result), after, later),
            frame.depth + 1,
        )

    def _run_branch(self, frame: _Frame, name: str, target: int, after: int, path: Path) -> Tree:
        value = frame.stack.pop()

        def jump(later: Path) -> Tree:
            return self._run(frame.copy(), target, later)

        def go_on(later: Path) -> Tree:
            return self._run(frame.copy(), after, later)

        condition = operators.is_none(value) if name.endswith("_NONE") else as_node(value)
        ways: tuple[Rest, Rest] = (jump, go_on)
        return branch(path, condition, *(ways[::-1] if re.search("FALSE|NOT", name) else ways))

    def _step(self, frame: _Frame, name: str, instruction: dis.Instruction) -> list[Any]:
        """Pops what the instruction takes, and returns what it pushes."""
        argument, number, stack = instruction.argval, instruction.arg or 0, frame.stack
        match name:
            case "LOAD_CONST" | "LOAD_COMMON_CONSTANT" | "LOAD_SMALL_INT":
                return [lift(argument)]
            case "LOAD_FAST" | "LOAD_FAST_CHECK":
                return [_local(frame, argument)]
            case "LOAD_FAST_LOAD_FAST":
                return [_local(frame, each) for each in argument]
            case "STORE_FAST":
                frame.variables[argument] = stack.pop()
            case "STORE_FAST_STORE_FAST":
                for each in argument:
                    frame.variables[each] = stack.pop()
            case "STORE_FAST_LOAD_FAST":
                frame.variables[argument[0]] = stack.pop()
                return [_local(frame, argument[1])]
            case "LOAD_GLOBAL":
                return [None] * (number & 1) + [self._global(frame.function, argument)]
            case "LOAD_DEREF":
                return [self._enclosed(frame.function, argument)]
            case "LOAD_ATTR":
                calls, owner = number & 1, stack.pop()
                # Only a call checks the owner's type, and this method may never be called.
                if not calls and isinstance(owner, Node) and owner.type is not Type.TEXT:
                    raise Unsupported(f".{argument}")
                return [None] * calls + [self._attribute(owner, argument)]
            case "PUSH_NULL":
                return [None]
            case "POP_TOP":
                stack.pop()
            case "COPY":
                return [stack[-number]]
            case "SWAP":
                stack[-1], stack[-number] = stack[-number], stack[-1]
            case "UNPACK_SEQUENCE":
                return operators.unpack(stack.pop(), number)[::-1]
            case _:
                return [_operate(frame, name, instruction)]
        return []

    def _global(self, function: FunctionType, name: str) -> Node | Known:
        for scope in (function.__globals__, getattr(function, "__builtins__", None)):
            if type(scope) is not dict:
                break
            if name in scope:
                return self._take(name, scope[name])
        raise Unsupported(f"{name}, which is not defined")

    def _enclosed(self, function: FunctionType, name: str) -> Node | Known:
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        try:
            return self._take(name, cells[name].cell_contents)
        except KeyError, ValueError:
            raise Unsupported(f"{name}, which is not defined") from None

    def _attribute(self, owner: object, name: str) -> Node | Known | _Method:
        if not isinstance(owner, Known):
            return _Method(library.method_of(as_node(owner), name))
        thing = owner.object
        if type(thing) is ModuleType and name in vars(thing):
            return self._take(name, vars(thing)[name])
        if type(thing) is Broadcast and name == "value":
            return lift(thing.value)
        if (thing is str or is_pattern(thing)) and hasattr(thing, name):
            return lift(getattr(thing, name))
        raise Unsupported(f".{name}")


def _local(frame: _Frame, name: str) -> Any:
    if name not in frame.variables:
        raise Unsupported(f"{name} before it has a value")
    return frame.variables[name]


def _operate(frame: _Frame, name: str, instruction: dis.Instruction) -> Node | Known:
    number = instruction.arg or 0
    match name:
        case "BINARY_OP" if instruction.argrepr == "[]":
            return _subscript(*frame.pop(2))
        case "BINARY_OP":
            return operators.arithmetic(instruction.argrepr, *frame.pop(2))
        case "COMPARE_OP":
            return operators.comparison(instruction.argval, *frame.pop(2))
        case "CONTAINS_OP" | "IS_OP":
            a, b = frame.pop(2)
            found = operators.identity(a, b) if name == "IS_OP" else operators.contains(b, a)
            return operators.negation(found) if number else found
        case "UNARY_NOT":
            return operators.negation(*frame.pop(1))
        case "TO_BOOL":
            return operators.truth(*frame.pop(1))
        case "UNARY_NEGATIVE":
            return make("negate", *frame.pop(1))
        case "BUILD_TUPLE":
            return operators.new_tuple(*frame.pop(number))
        case "BUILD_LIST":
            return operators.new_list(*frame.pop(number))
        case "LIST_EXTEND" if number == 1:
            start, more = frame.pop(2)
            if start is operators.new_list() and type(as_node(more).value) is tuple:
                return lift(list(more.value))
        case "BINARY_SLICE":
            return operators.slice_of(*frame.pop(3))
        case "FORMAT_SIMPLE":
            return library.to_text(*frame.pop(1))
        case "CONVERT_VALUE" if instruction.argval is str:
            return library.to_text(*frame.pop(1))
        case "BUILD_STRING":
            return str_methods.join("", operators.new_tuple(*frame.pop(number)))
    raise Unsupported(_CONSTRUCTS.get(name, f"the opcode {name}"))


def _subscript(whole: Node | Known, index: Node | Known) -> Node | Known:
    if isinstance(index, Known) and type(cut := index.object) is slice and cut.step is None:
        return operators.slice_of(whole, lift(cut.start), lift(cut.stop))
    return operators.item(whole, index)
