/*
 * Adds to memory.pml loads that pass earlier loads. A load may be made as early as the reader's last acquire or fence,
 * so it finds either what the word holds now, or what it held then. Two loads of one word keep their order.
 *
 * The model defines WRITER_OF(word). Readers are numbered as writers are.
 */
typedef View { byte cell[WORDS + 1] }
View view[WRITERS];
hidden byte each;

inline loadLoadFence(who, wanted) {
    d_step {
        for (each : 1 .. WORDS) {
            view[who].cell[each] = ((wanted) && WRITER_OF(each) != who -> memory[each] : view[who].cell[each])
        }
        skip
    }
}

inline load(who, address, into, isAcquire) {
    atomic {
        if
        :: view[who].cell[address] != memory[address]
        :: view[who].cell[address] = memory[address]
        fi;
        into = view[who].cell[address];
        loadLoadFence(who, isAcquire)
    }
}

inline fence(who, wanted) {
    atomic { fullFence(who, wanted); loadLoadFence(who, wanted) }
}
