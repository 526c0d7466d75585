package bugmap;

import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.Opcodes;

/** Finds instructions by their offsets, which ASM does not keep. */
final class Bytecode {
    private static final int WIDE = 196;
    /** The bytes of each instruction, by opcode, 32 to a row. Those of varying length have 0. */
    private static final String LENGTHS = "11111111111111112323322222111111"
            + "11111111111111111111112222211111"
            + "11111111111111111111111111111111"
            + "11111111111111111111111111111111"
            + "11113111111111111111111113333333"
            + "33333333320011111133333335532311"
            + "3311043355";

    static Set<Long> returns(byte[] code) {
        Set<Long> found = new HashSet<>();
        for (int at = 0; at < code.length; at = after(ByteBuffer.wrap(code), at)) {
            int opcode = code[at] & 0xff;
            if (Opcodes.IRETURN <= opcode && opcode <= Opcodes.RETURN) {
                found.add((long) at);
            }
        }
        return found;
    }

    private static int after(ByteBuffer code, int at) {
        int opcode = code.get(at) & 0xff;
        int aligned = (at + 4) & ~3;
        switch (opcode) {
            case Opcodes.TABLESWITCH:
                return aligned + 12 + 4 * (code.getInt(aligned + 8) - code.getInt(aligned + 4) + 1);
            case Opcodes.LOOKUPSWITCH:
                return aligned + 8 + 8 * code.getInt(aligned + 4);
            case WIDE:
                return at + ((code.get(at + 1) & 0xff) == Opcodes.IINC ? 6 : 4);
            default:
                return at + LENGTHS.charAt(opcode) - '0';
        }
    }
}
