// Why a shader gave no module. Each kind has the exit status that shadercost reads (see preset.h).

export const COMPILE_ERROR = 1;
export const TOOL_FAILED = 2;
export const UNSUPPORTED = 3;

/** @typedef {{file: string, line: number}} Place */

export class Fault extends Error {
    /**
     * @param {number} status
     * @param {string} text
     * @param {Place} [place]
     */
    constructor(status, text, place) {
        const label = place && status === COMPILE_ERROR ? "error: " : "";
        super(`${place ? `${place.file}:${place.line}: ` : ""}${label}${text}`);
        this.status = status;
        this.text = text;
        this.place = place;
    }
}

/** Text that cannot be parsed. */
export class SyntaxFault extends Fault {}

/**
 * Runs a script's work, and turns what it throws into a message and an exit status.
 * @param {() => void | Promise<void>} work
 */
export async function runScript(work) {
    try {
        await work();
    } catch (error) {
        console.error(error instanceof Fault ? error.message : `the bevy preset's script failed: ${error}`);
        process.exitCode = error instanceof Fault ? error.status : TOOL_FAILED;
    }
}
