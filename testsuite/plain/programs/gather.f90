! gather.c in Fortran: nearly all the time goes to irregular reads of `lookup`.
module tables
  implicit none
  integer, parameter :: entries = 2**24, draws = 2**20
  real(4), allocatable :: lookup(:)
  integer :: keys(draws)
contains
  function gather() result(total)
    real(8) :: total
    integer :: i
    total = 0
    !$omp parallel do reduction(+ : total)
    do i = 1, draws
      total = total + lookup(keys(i))
    end do
  end function
end module

program driver
  use tables
  implicit none
  integer :: i
  real(8) :: total
  allocate(lookup(0:entries - 1))
  !$omp parallel do
  do i = 0, entries - 1
    lookup(i) = 1
  end do
  do i = 1, draws
    keys(i) = int(mod(i * 2654435761_8, int(entries, 8)))
  end do
  total = 0
  do i = 1, 40
    total = total + gather()
  end do
  print '(f0.0)', total
end program
