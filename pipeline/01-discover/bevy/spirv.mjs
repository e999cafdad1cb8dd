// Edits the module that naga wrote: its lines become the authors', and it loses what Bevy would not have asked for.

/** @typedef {number[]} Instruction its opcode, and then its operands */
/** @typedef {import("./modules.mjs").Module} Module */

const HEADER_WORDS = 5, BOUND_WORD = 3, SOURCE_LANGUAGE_UNKNOWN = 0;
/** An instruction has at most 65,535 words, and a character takes at most one. */
const CHARACTERS_IN_INSTRUCTION = /[^]{1,65000}/gu;

const Op = {
    SourceContinued: 2, Source: 3, Name: 5, String: 7, Line: 8, Variable: 59, Load: 61, Store: 62, All: 155,
    IEqual: 170, SelectionMerge: 247, BranchConditional: 250, NoLine: 317,
};

/**
 * @param {string} text
 * @returns {number[]}
 */
function wordsOf(text) {
    const bytes = Buffer.alloc((Buffer.byteLength(text) + 4) & ~3);
    bytes.write(text.replaceAll("\0", " "));
    return Array.from({length: bytes.length / 4}, (_, index) => bytes.readUInt32LE(index * 4));
}

export class SpirvModule {
    /** @param {Buffer} bytes */
    constructor(bytes) {
        const words = Array.from({length: bytes.length >> 2}, (_, index) => bytes.readUInt32LE(index * 4));
        this.header = words.slice(0, HEADER_WORDS);
        /** @type {Instruction[]} */
        this.instructions = [];
        for (let at = HEADER_WORDS; at < words.length; at += words[at] >>> 16) {
            if (words[at] >>> 16 === 0)
                throw new Error("naga wrote a damaged module");
            this.instructions.push([words[at] & 0xffff, ...words.slice(at + 1, at + (words[at] >>> 16))]);
        }
    }

    /** @returns {Buffer} */
    toBytes() {
        const body = this.instructions.flatMap(([opcode, ...rest]) => [(rest.length + 1) * 0x10000 + opcode, ...rest]);
        const bytes = Buffer.alloc((HEADER_WORDS + body.length) * 4);
        this.header.concat(body).forEach((word, index) => bytes.writeUInt32LE(word, index * 4));
        return bytes;
    }

    /**
     * Newer versions of naga start each turn of a loop by counting down a variable, `loop_bound`, and leaving at zero.
     * Bevy turns that off, for which naga's command line has no flag.
     */
    removeLoopBounds() {
        const all = this.instructions, name = wordsOf("loop_bound").join();
        const named =
            new Set(all.filter(words => words[0] === Op.Name && words.slice(2).join() === name).map(words => words[1]));
        const opening = [Op.Load, Op.IEqual, Op.All, Op.SelectionMerge, Op.BranchConditional];
        const counters = new Set(), kept = [];
        /** @type {number | undefined} */
        let counter;
        for (const [at, words] of all.entries()) {
            // An author's variable may have that name too, but their code comes after a line.
            if (named.has(words[3]) && all[at - 1][0] !== Op.Line && opening.every((op, i) => all[at + i]?.[0] === op))
                counters.add((counter = words[3]));
            if (counter === undefined)
                kept.push(words);
            else if (words[0] === Op.Store && words[1] === counter)
                counter = undefined;
        }
        this.instructions = kept.filter(words => !(words[0] === Op.Name && counters.has(words[1])) &&
                                                 !(words[0] === Op.Variable && counters.has(words[2])));
    }

    /**
     * Points each line at the author's file, whose text takes the place of the linked text.
     * @param {import("./link.mjs").Linked["originOf"]} originOf
     */
    restoreLines(originOf) {
        /** @type {Map<Module, number>} */
        const ids = new Map();
        const restored = this.instructions.map(words => {
            if (words[0] !== Op.Line)
                return words;
            // naga puts the code that it makes up at the very start of the text.
            const origin = words[2] === 1 && words[3] <= 1 ? undefined : originOf(words[2], words[3]);
            if (origin && !ids.has(origin.module))
                ids.set(origin.module, this.header[BOUND_WORD]++);
            return origin ? [Op.Line, Number(ids.get(origin.module)), origin.line, 0] : [Op.NoLine];
        });
        const sources = [...ids].flatMap(([module, id]) => {
            const [first, ...others] = module.text.match(CHARACTERS_IN_INSTRUCTION) ?? [];
            return [[Op.String, id, ...wordsOf(module.name)],
                    [Op.Source, SOURCE_LANGUAGE_UNKNOWN, 0, id, ...wordsOf(first ?? "")],
                    ...others.map(text => [Op.SourceContinued, ...wordsOf(text)])];
        });
        const isSource = (/** @type {Instruction} */ words) =>
            words[0] === Op.Source || words[0] === Op.SourceContinued;
        const start = restored.findIndex(words => words[0] === Op.String || isSource(words));
        this.instructions =
            restored.flatMap((words, at) => [...(at === start ? sources : []), ...(isSource(words) ? [] : [words])]);
    }
}
