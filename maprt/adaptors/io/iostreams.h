/* What the adaptor of C++'s file streams needs to hear from that of the calls beneath them. */
#ifndef PARLANCE_MAPRT_ADAPTORS_IO_IOSTREAMS_H
#define PARLANCE_MAPRT_ADAPTORS_IO_IOSTREAMS_H

/* A stream answers a failed read with an exception, which passes its stand-in by. */
void iostreams_notice_failure(void);

#endif
