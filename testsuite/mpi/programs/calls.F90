! Two ranks use each family of calls on an array of its own, through mpif.h (HEADER), the module
! mpi, or mpi_f08 (F08). fortran.sh has the bytes.
#ifdef F08
#define HANDLE(kind) type(kind)
#else
#define HANDLE(kind) integer
#endif
program calls
  use iso_c_binding
#if defined(F08)
  use mpi_f08
#elif !defined(HEADER)
  use mpi
#endif
  implicit none
#ifdef HEADER
  include 'mpif.h'
#endif
  interface
    subroutine from_c() bind(c)
    end subroutine
  end interface
  integer, allocatable :: ring(:), roomy(:), lasting(:), in_place(:), absolute(:), columns(:, :)
  integer, allocatable :: rows(:, :), put(:), saved(:), polled(:)
  integer :: first(1000), second(1000)
  common /both/ first, second
  integer, pointer :: pinned(:), exposed(:), mine(:), theirs(:)
  integer :: rank, other, e, i, unit
  integer(MPI_ADDRESS_KIND) :: at(1), bytes
  logical :: done
  type(c_ptr) :: p
  HANDLE(MPI_Request) :: requests(2)
  HANDLE(MPI_Datatype) :: placed
  HANDLE(MPI_Win) :: window
  HANDLE(MPI_File) :: file

  call MPI_Init(e)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, e)
  other = 1 - rank
  allocate (ring(10), roomy(40), lasting(10), in_place(10), absolute(10), columns(10, 2))
  allocate (rows(2, 10), put(4), saved(10), polled(6))
  in_place = 1

  call MPI_Irecv(roomy, 40, MPI_INTEGER, MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, requests(1), e)
  call MPI_Isend(ring, 10, MPI_INTEGER, other, 1, MPI_COMM_WORLD, requests(2), e)
  call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, e)
  call MPI_Irecv(polled, 6, MPI_INTEGER, other, 1, MPI_COMM_WORLD, requests(1), e)
  call MPI_Send(ring, 3, MPI_INTEGER, other, 1, MPI_COMM_WORLD, e)
  done = .false.
  do while (.not. done)
    call MPI_Test(requests(1), done, MPI_STATUS_IGNORE, e)
  end do
  call MPI_Recv_init(lasting, 5, MPI_INTEGER, other, 2, MPI_COMM_WORLD, requests(1), e)
  call MPI_Send_init(lasting(6:), 5, MPI_INTEGER, other, 2, MPI_COMM_WORLD, requests(2), e)
  do i = 1, 3
    call MPI_Startall(2, requests, e)
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, e)
  end do

  call MPI_Allreduce(MPI_IN_PLACE, in_place, 10, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, e)
  call MPI_Get_address(absolute, at(1), e)
  call MPI_Type_create_hindexed(1, [10], at, MPI_INTEGER, placed, e)
  call MPI_Type_commit(placed, e)
  call MPI_Bcast(MPI_BOTTOM, 1, placed, 0, MPI_COMM_WORLD, e)
  call MPI_Type_free(placed, e)
  call MPI_Sendrecv(columns(:, 1), 10, MPI_INTEGER, other, 3, columns(:, 2), 10, MPI_INTEGER, &
                    other, 3, MPI_COMM_WORLD, MPI_STATUS_IGNORE, e)
  call MPI_Bcast(rows(1, :), 10, MPI_INTEGER, 0, MPI_COMM_WORLD, e)
  call MPI_Allreduce(first, second, 10, MPI_INTEGER, MPI_MAX, MPI_COMM_WORLD, e)

  bytes = 4000
  call MPI_Alloc_mem(bytes, MPI_INFO_NULL, p, e)
  call c_f_pointer(p, pinned, [1000])
  call MPI_Bcast(pinned, 7, MPI_INTEGER, 0, MPI_COMM_WORLD, e)
  call MPI_Free_mem(pinned, e)
  call MPI_Win_allocate(2 * bytes, 4, MPI_INFO_NULL, MPI_COMM_WORLD, p, window, e)
  call c_f_pointer(p, exposed, [2000])
  call MPI_Win_fence(0, window, e)
  call MPI_Put(put, 4, MPI_INTEGER, other, 0_MPI_ADDRESS_KIND, 4, MPI_INTEGER, window, e)
  call MPI_Win_fence(0, window, e)
  call MPI_Bcast(exposed, 8, MPI_INTEGER, 0, MPI_COMM_WORLD, e)
  call MPI_Win_free(window, e)
  call MPI_Win_allocate_shared(3 * bytes, 4, MPI_INFO_NULL, MPI_COMM_WORLD, p, window, e)
  call c_f_pointer(p, mine, [3000])
  call MPI_Win_shared_query(window, other, bytes, unit, p, e)
  call c_f_pointer(p, theirs, [3000])
  call MPI_Allreduce(mine, theirs(100:), 9, MPI_INTEGER, MPI_MAX, MPI_COMM_WORLD, e)
  call MPI_Win_free(window, e)

  call MPI_File_open(MPI_COMM_WORLD, 'state.bin', MPI_MODE_CREATE + MPI_MODE_WRONLY, &
                     MPI_INFO_NULL, file, e)
  call MPI_File_write_at_all(file, 40_MPI_OFFSET_KIND * rank, saved, 10, MPI_INTEGER, &
                             MPI_STATUS_IGNORE, e)
  call MPI_File_close(file, e)
  call from_c()
  if (rank == 0) print '(i0)', in_place(1)
  call MPI_Finalize(e)
end program
