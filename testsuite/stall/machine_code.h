// The machine code that the operand decoder's tests are made of.
#pragma once

#define LOAD_INDEXED "\xf2\x0f\x10\x04\xce"            // movsd xmm0, [rsi+rcx*8]
#define MULTIPLY_FUSED "\xf2\x0f\x59\x47\x08"          // mulsd xmm0, [rdi+8]
#define STORE "\xf2\x0f\x11\x07"                       // movsd [rdi], xmm0
#define LOCKED_ADD "\xf0\x48\x83\x07\x01"              // lock add qword ptr [rdi], 1
#define VECTOR_FMA "\xc4\xe2\xf5\xb8\x46\x20"          // vfmadd231pd ymm0, ymm1, [rsi+32]
#define EVEX_LOAD "\x62\xf1\xfd\x48\x10\x46\x02"       // vmovupd zmm0, [rsi+128]
#define LOAD_RIP "\x8b\x05\x00\x01\x00\x00"            // mov eax, [rip+256]
#define LOAD_FS "\x64\x48\x8b\x04\x25\xf0\xff\xff\xff" // mov rax, fs:[-16]
#define LEA "\x48\x8d\x46\x08"                         // lea rax, [rsi+8]
#define WIDE_NOP "\x0f\x1f\x06"                        // nop dword ptr [rsi]
#define PREFETCH "\x0f\x18\x0e"                        // prefetcht0 [rsi]
#define PUSH "\x56"                                    // push rsi
#define DIVIDE "\xf2\x0f\x5e\xc1"                      // divsd xmm0, xmm1
#define CALL "\xff\xd0"                                // call rax
#define SYSCALL "\x0f\x05"                             // syscall
#define NOP "\x90"                                     // nop
#define STEP_RCX "\x48\xff\xc1"                        // inc rcx
#define STEP_RDI "\x48\x01\xd7"                        // add rdi, rdx
#define BACK_RDI "\x48\x83\xef\x40"                    // sub rdi, 64
#define COMPARE "\x48\x39\xd1"                         // cmp rcx, rdx
#define COMPARE_MEMORY "\x48\x39\x16"                  // cmp [rsi], rdx
#define CLEAR_RDI "\x31\xff"                           // xor edi, edi
#define NEXT_NODE "\x48\x8b\x40\x08"                   // mov rax, [rax+8]
#define LOAD_OVER_INDEX "\x8b\x4c\x8e\xfc"             // mov ecx, [rsi+rcx*4-4]
#define LOAD_INDEX "\x48\x63\x0f"                      // movsxd rcx, dword ptr [rdi]
#define LOAD_LOCAL "\x48\x8b\x45\x00"                  // mov rax, [rbp]
#define ADD_OFFSET "\x48\x01\xd0"                      // add rax, rdx
#define LOAD_OVER_BASE "\x8b\x00"                      // mov eax, [rax]
#define GATHER "\xc4\xe2\xed\x92\x04\xde"              // vgatherdpd ymm0, [rsi+xmm3*8], ymm2
#define GATHER_POINTERS                                                                            \
  "\xc4\xe2\xed\x93\x04\x1d\x00\x00\x00\x00"                   // vgatherqpd ymm0, [ymm3*1], ymm2
#define REP_MOVS "\xf3\xa4"                                    // rep movsb
#define REP_STOS "\xf3\x48\xab"                                // rep stosq
#define HIDDEN_LOAD "\x48\xb8\x90\x90\x90\x90\x90\x90\x8b\x07" // movabs rax, 0x078b909090909090

// Each takes a distance of one byte.
#define JNE "\x75"
#define JL "\x7c"
#define JMP "\xeb"
