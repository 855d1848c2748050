#include "go_asm.h"
#include "textflag.h"

// SPREAD sets all eight floats of R to their least or greatest, by OP.
#define SPREAD(OP, R) \
	VPERM2F128 $1, R, R, Y2; OP Y2, R, R; \
	VPERMILPS $0x4e, R, Y2;  OP Y2, R, R; \
	VPERMILPS $0xb1, R, Y2;  OP Y2, R, R

// func round(bytes *byte, s *span, x, damping *float32, n int)
TEXT ·round(SB), NOSPLIT, $0-40
	MOVQ bytes+0(FP), DI
	MOVQ s+8(FP), BX
	MOVQ x+16(FP), SI
	MOVQ damping+24(FP), DX
	MOVQ n+32(FP), CX

	VBROADCASTSS limits<>+0(SB), Y1 // the greatest: above 0, so that a step is never 0
	VXORPS       Y0, Y0, Y0         // the least
	XORQ         AX, AX

measure:
	VMOVUPS (SI)(AX*4), Y2
	VMULPS  (DX)(AX*4), Y2, Y2
	VMINPS  Y2, Y0, Y0
	VMAXPS  Y2, Y1, Y1
	ADDQ    $8, AX
	CMPQ    AX, CX
	JLT     measure

	SPREAD(VMINPS, Y0)
	SPREAD(VMAXPS, Y1)
	VSUBPS       Y0, Y1, Y1
	VBROADCASTSS limits<>+4(SB), Y2
	VDIVPS       Y1, Y2, Y3         // steps to a unit
	VDIVSS       X2, X1, X1
	VMOVSS       X0, span_least(BX)
	VMOVSS       X1, span_step(BX)
	XORQ         AX, AX

convert:
	VMOVUPS      (SI)(AX*4), Y2
	VFMSUB132PS  (DX)(AX*4), Y0, Y2 // x·damping − least
	VMULPS       Y3, Y2, Y2
	VCVTPS2DQ    Y2, Y2
	VEXTRACTI128 $1, Y2, X1
	VPACKSSDW    X1, X2, X2
	VPACKUSWB    X2, X2, X2
	VMOVQ        X2, (DI)(AX*1)
	ADDQ         $8, AX
	CMPQ         AX, CX
	JLT          convert
	VZEROUPPER
	RET

DATA limits<>+0(SB)/4, $1e-20
DATA limits<>+4(SB)/4, $255.0
GLOBL limits<>(SB), RODATA|NOPTR, $8

// ADD adds a run's products to SUM, for the eight outputs at offset AT. Y4 to Y7 each repeat four of its inputs.
#define ADD(AT, SUM) \
	VPMADDUBSW (AT+0)(BX), Y4, Y8;            \
	VPMADDUBSW (AT+128)(BX), Y5, Y9;          \
	VPMADDUBSW (AT+256)(BX), Y6, Y10;         \
	VPMADDUBSW (AT+384)(BX), Y7, Y11;         \
	VPADDW     Y9, Y8, Y8;                    \
	VPADDW     Y11, Y10, Y10;                 \
	VPADDW     Y10, Y8, Y8;                   \
	VPMADDWD   (block_scales+AT)(BX), Y8, Y8; \
	VPADDD     Y8, SUM, SUM

// STORE writes (SUM·Y5 + sum·Y4)·step + bias, where Y4 and Y5 are the row's span.
#define STORE(AT, SUM) \
	VCVTDQ2PS   SUM, SUM;                      \
	VMULPS      Y5, SUM, SUM;                  \
	VFMADD231PS (terms_sum+AT)(R13), Y4, SUM;  \
	VMOVUPS     AT(AX), Y8;                    \
	VFMADD231PS (terms_step+AT)(R13), SUM, Y8; \
	VMOVUPS     Y8, AT(DI)

// func multiplyPanel(y, bias *float32, out int, bytes *byte, spans *span, rows, in int, blocks, ahead *block, t *terms)
TEXT ·multiplyPanel(SB), NOSPLIT, $0-80
	MOVQ y+0(FP), DI
	MOVQ bias+8(FP), AX
	MOVQ out+16(FP), R8
	MOVQ bytes+24(FP), SI
	MOVQ spans+32(FP), R9
	MOVQ rows+40(FP), R10
	MOVQ in+48(FP), R11
	MOVQ blocks+56(FP), R12
	MOVQ ahead+64(FP), DX
	MOVQ t+72(FP), R13

row:
	VPXOR Y0, Y0, Y0
	VPXOR Y1, Y1, Y1
	VPXOR Y2, Y2, Y2
	VPXOR Y3, Y3, Y3
	MOVQ  R12, BX
	MOVQ  R11, CX

step:
	VBROADCASTSS (SI), Y4
	VBROADCASTSS 4(SI), Y5
	VBROADCASTSS 8(SI), Y6
	VBROADCASTSS 12(SI), Y7
	PREFETCHT1   (DX)
	ADD(0, Y0)
	ADD(32, Y1)
	ADD(64, Y2)
	ADD(96, Y3)
	ADDQ         $64, DX
	ADDQ         $const_run, SI
	ADDQ         $block__size, BX
	SUBQ         $const_run, CX
	JGT          step

	VBROADCASTSS span_least(R9), Y4
	VBROADCASTSS span_step(R9), Y5
	STORE(0, Y0)
	STORE(32, Y1)
	STORE(64, Y2)
	STORE(96, Y3)
	LEAQ         (DI)(R8*4), DI
	ADDQ         $span__size, R9
	DECQ         R10
	JGT          row
	VZEROUPPER
	RET
