"""For gdb: steps through the function that it has stopped at the start of, and at every instruction compares what gdb
unwinds with a shadow stack of the return addresses and callee-saved registers that the calls really had."""

import gdb

architecture = gdb.newest_frame().architecture()
if "aarch64" in architecture.name():
    SAVED = [f"x{n}" for n in range(19, 30)] + [f"v{n}" for n in range(8, 16)]
else:
    SAVED = ["rbx", "rbp", "r12", "r13", "r14", "r15"]


def saved_registers(frame: gdb.Frame) -> list[int]:
    values = [frame.read_register(name) for name in SAVED]
    return [int(value["d"]["u"][0] if name[0] == "v" else value) for name, value in zip(SAVED, values)]


def callers(count: int) -> list[tuple[int, list[int]]]:
    found = []
    frame = gdb.newest_frame().older()
    while frame and len(found) < count:
        found.insert(0, (frame.pc(), saved_registers(frame)))
        frame = frame.older()
    return found


def name_at(address: int) -> str:
    return gdb.execute(f"info symbol {address}", to_string=True).split()[0]


shadow = callers(1)
visited = set()
while shadow:
    frame = gdb.newest_frame()
    if callers(len(shadow)) != shadow:
        gdb.execute("x/3i $pc")
        print("wrong:", callers(len(shadow)), "for", shadow)
        break
    frame_name = frame.name()
    stack_pointer = int(frame.read_register("sp"))
    visited.add(frame_name)
    [instruction] = architecture.disassemble(frame.pc())
    if instruction["asm"].split()[0] in ("call", "bl", "blr"):
        shadow.append((instruction["addr"] + instruction["length"], saved_registers(frame)))
    gdb.execute("stepi", to_string=True)
    if gdb.newest_frame().pc() == shadow[-1][0]:
        shadow.pop()
    elif frame_name == "gyre_stub_resume":
        # An exception leaves all frames above `catches` once the stack pointer has moved, and then jumps into that.
        handler = next(i for i, (address, _) in enumerate(shadow) if name_at(address) == "catches")
        if gdb.newest_frame().name() == "catches":
            del shadow[handler:]
        elif int(gdb.newest_frame().read_register("sp")) > stack_pointer:
            del shadow[handler + 1 :]
else:
    print("right throughout:", *sorted(filter(None, visited)))
